<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN"
    "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- The direction of dependencies inside a module. Between modules, the POMs set it. -->
<import-control pkg="io.lockstep" strategyOnMismatch="allowed">
  <!-- From the bottom up: each may use only those above it. -->
  <subpackage name="core.(catalog|config)" regex="true">
    <disallow pkg="io.lockstep.core.(storage|run|schema|parquet|source|view|describe|sync)" regex="true"/>
  </subpackage>
  <subpackage name="core.storage">
    <disallow pkg="io.lockstep.core.(run|schema|parquet|source|view|describe|sync)" regex="true"/>
  </subpackage>
  <subpackage name="core.(run|schema)" regex="true">
    <disallow pkg="io.lockstep.core.(parquet|source|view|describe|sync)" regex="true"/>
  </subpackage>
  <subpackage name="core.parquet">
    <disallow pkg="io.lockstep.core.(source|view|describe|sync)" regex="true"/>
  </subpackage>
  <subpackage name="core.source">
    <disallow pkg="io.lockstep.core.(view|describe|sync)" regex="true"/>
  </subpackage>
  <subpackage name="core.view">
    <disallow pkg="io.lockstep.core.(describe|sync)" regex="true"/>
  </subpackage>
  <subpackage name="core.describe">
    <disallow pkg="io.lockstep.core.sync"/>
  </subpackage>

  <!-- The adapters know neither each other nor the loop that drives them. -->
  <subpackage name="iceberg">
    <disallow pkg="io.lockstep.(delta|catalog|core.describe|core.sync)" regex="true"/>
  </subpackage>
  <subpackage name="delta">
    <disallow pkg="io.lockstep.(iceberg|catalog|core.describe|core.sync)" regex="true"/>
  </subpackage>
  <subpackage name="catalog">
    <disallow pkg="io.lockstep.(iceberg|delta|core.describe|core.sync)" regex="true"/>
  </subpackage>
  <subpackage name="hudi.source">
    <disallow pkg="io.lockstep.(iceberg|delta|hudi.engine|hudi.host)" regex="true"/>
  </subpackage>
</import-control>
