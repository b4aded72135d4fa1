# The command line. Build the archive first:
#   mvn -pl cli -am -DskipTests package && docker build -t lockstep .
FROM eclipse-temurin:17-jre
ADD cli/target/lockstep-*.tar.gz /opt/
RUN ln -s /opt/lockstep-*/bin/lockstep /usr/local/bin/lockstep \
    && useradd --uid 10001 --create-home lockstep
USER 10001
# A container is too short-lived to gain from saving its classes.
ENV LOCKSTEP_CACHE="" LOCKSTEP_JAVA_OPTS="-XX:MaxRAMPercentage=75"
ENTRYPOINT ["lockstep"]
CMD ["--help"]
