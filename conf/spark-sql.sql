-- Lockstep in Spark SQL, in a session that has Hudi's extension and both bundles. ${path} is the table's base path.

-- This line switches Lockstep on for every Hudi table that the session writes.
SET hoodie.client.init.callback.classes=io.lockstep.hudi.LockstepInitCallback;

CREATE TABLE trips (id INT, fare DOUBLE, ts BIGINT, city STRING) USING hudi
PARTITIONED BY (city)
TBLPROPERTIES (primaryKey = 'id', preCombineField = 'ts')
LOCATION '${path}';

INSERT INTO trips VALUES (1, 12.5, 1, 'Oslo'), (2, 20.0, 1, 'Lima'), (3, 7.0, 1, 'Pune');

MERGE INTO trips
USING (SELECT 1 AS id, 14.0D AS fare, 2L AS ts, 'Oslo' AS city) AS changes
ON trips.id = changes.id
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;

ALTER TABLE trips ADD COLUMNS (tip DOUBLE);

ALTER TABLE trips DROP PARTITION (city = 'Lima');
