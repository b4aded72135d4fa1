# The dataset file of Apache XTable, for: bin/lockstep --datasetConfig conf/datasets.yaml
sourceFormat: HUDI
targetFormats:
  - ICEBERG
  - DELTA
datasets:
  - tableBasePath: s3://my-bucket/trips
    tableName: trips
    namespace: rides
    partitionSpec: city:VALUE
