# Adds a class-data archive to the image from Jib, which cannot run the base image's Java to make one.
ARG IMAGE=docket:0.1.0
FROM ${IMAGE}
USER 0
RUN ["java", "-XX:ArchiveClassesAtExit=/app/docket.jsa", "-Xlog:cds*=off", "-cp", "@/app/jib-classpath-file", "@/app/jib-main-class-file", "warm-up"]
USER 65532:65532
ENV JAVA_TOOL_OPTIONS="-XX:SharedArchiveFile=/app/docket.jsa -Xlog:cds*=off"
