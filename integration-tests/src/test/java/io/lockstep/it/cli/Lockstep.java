package io.lockstep.it.cli;

import io.lockstep.it.Child;
import io.lockstep.it.Project;
import java.util.List;
import java.util.stream.Stream;

/** The checkout's {@code bin/lockstep}. */
public final class Lockstep {
  private Lockstep() {}

  public static Child run(Object... arguments) {
    return Child.run(process(List.of(arguments)));
  }

  public static ProcessBuilder process(List<?> arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(Stream.of(Project.file("bin/lockstep")), arguments.stream())
                .map(Object::toString)
                .toList());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("LOCKSTEP_CACHE", "");
    builder.environment().put("LOCKSTEP_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    return builder;
  }
}
