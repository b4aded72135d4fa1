<?xml version="1.0" encoding="UTF-8"?>
<!--
  The classes that run on the writer's own Hudi and Spark. They are a module of their own so that
  the compiler keeps them from the bundle's private libraries, and the private code from Spark.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.lockstep</groupId>
    <artifactId>lockstep</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>lockstep-hudi-hooks</artifactId>

  <properties>
    <!-- A writer on an older Java must load the hooks, to be told that it needs Java 17. -->
    <maven.compiler.release>8</maven.compiler.release>
    <!-- The last Hudi whose write support takes an Avro schema. The rest is common to all. -->
    <hudi.version>1.1.1</hudi.version>
    <avro.version>1.11.5</avro.version>
    <jackson.version>2.15.2</jackson.version>
    <parquet.version>1.13.1</parquet.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hudi</groupId>
      <artifactId>hudi-spark3.5-bundle_2.12</artifactId>
      <version>${hudi.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
