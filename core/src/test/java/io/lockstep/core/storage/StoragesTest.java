package io.lockstep.core.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.core.config.ConfigException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoragesTest {
  private final Configuration hadoop = new Configuration();

  @ParameterizedTest
  @CsvSource({
    "/lake/t/, /lake/t",
    "' /lake//t/./x/.. ', /lake/t",
    "//lake/t, /lake/t",
    "file:/lake/t, /lake/t",
    "FILE:///lake/t//, /lake/t",
    "file://localhost/lake/t, /lake/t",
    "/a b/c%20d#e?f:g/東京, /a b/c%20d#e?f:g/東京",
    "s3a://bucket/t/, s3a://bucket/t",
    "S3A://bucket/a b%2F#?, s3a://bucket/a b%2F#?",
    "s3a://bucket/, s3a://bucket",
    "s3://bucket/t, s3a://bucket/t",
    "abfss://box@account.example/t/, abfss://box@account.example/t"
  })
  void aPathHasOneSpelling(String typed, String expected) {
    assertThat(Storages.qualify(typed, hadoop)).isEqualTo(expected);
  }

  @Test
  void aRelativePathStartsAtTheWorkingFolder() {
    assertThat(Storages.qualify("./at 10:30/t", hadoop))
        .isEqualTo(Path.of("at 10:30/t").toAbsolutePath().toString());
  }

  @Test
  void s3KeepsItsSchemeWhereAConnectorServesIt() {
    hadoop.set("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");

    assertThat(Storages.qualify("s3://bucket/t", hadoop)).isEqualTo("s3://bucket/t");
  }

  @ParameterizedTest
  @CsvSource({"' ', empty path", "file://lake/t, file:///lake/t", "nosuch:/t, nosuch"})
  void anUnusablePathIsExplained(String typed, String hint) {
    assertThatThrownBy(() -> Storages.qualify(typed, hadoop))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(hint);
  }

  @ParameterizedTest
  @CsvSource({"s3a://b/t, s3://b/t", "s3n://b/t, s3://b/t", "/s3a://t, /s3a://t", "gs://b, gs://b"})
  void readersSeeS3(String path, String expected) {
    assertThat(Storages.published(path)).isEqualTo(expected);
  }
}
