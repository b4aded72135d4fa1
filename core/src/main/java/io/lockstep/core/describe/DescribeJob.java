package io.lockstep.core.describe;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.parquet.Footer;
import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Job;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.SourceGroup;
import java.io.IOException;

/** Reads the footer of a group's base file. */
public record DescribeJob(String sourcePath, SourceGroup group, TableModel model)
    implements Job<Description> {
  @Override
  public Description run(Environment environment) throws IOException {
    SourceGroup.BaseFile base = requireNonNull(group.base());
    Footer footer =
        Footer.read(environment.storage(), sourcePath + "/" + group.origin(), base.sizeBytes());
    return Description.of(footer, base.writtenAs(), group, model);
  }
}
