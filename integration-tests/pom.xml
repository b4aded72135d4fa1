<?xml version="1.0" encoding="UTF-8"?>
<!--
  Tests with real writers, readers and servers. They see Lockstep as a user does: as one jar.

  One test, against a bundle that is already built:
    mvn -pl integration-tests verify -Dprebuilt -Dit.test=DatasourceIT
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.lockstep</groupId>
    <artifactId>lockstep</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>lockstep-integration-tests</artifactId>

  <properties>
    <!-- Spark's versions, in place of those inside the bundle. -->
    <avro.version>1.11.5</avro.version>
    <jackson.version>2.15.2</jackson.version>
    <parquet.version>1.13.1</parquet.version>
    <roaring.version>0.9.45</roaring.version>

    <lockstep.root>${project.basedir}/..</lockstep.root>
    <lockstep.bundle>${lockstep.root}/hudi-extensions/target/lockstep-hudi-bundle.jar</lockstep.bundle>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>${spark.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.12</artifactId>
      <version>${spark.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hudi</groupId>
      <artifactId>hudi-spark3.5-bundle_2.12</artifactId>
      <version>${hudi.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
      <version>1.10.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_2.12</artifactId>
      <version>3.3.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>"@${project.basedir}/jvm.args"</argLine>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <additionalClasspathElements>
            <element>${lockstep.bundle}</element>
          </additionalClasspathElements>
          <useManifestOnlyJar>false</useManifestOnlyJar>
          <workingDirectory>${project.build.directory}</workingDirectory>
          <environmentVariables>
            <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
          <systemPropertyVariables>
            <lockstep.root>${lockstep.root}</lockstep.root>
            <lockstep.bundle>${lockstep.bundle}</lockstep.bundle>
            <lockstep.maven.home>${maven.home}</lockstep.maven.home>
            <lockstep.maven.repository>${settings.localRepository}</lockstep.maven.repository>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Has the modules under test built first, and keeps their classes off the class path. -->
    <profile>
      <id>build-first</id>
      <activation>
        <property>
          <name>!prebuilt</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>io.lockstep</groupId>
          <artifactId>lockstep-hudi-extensions</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
