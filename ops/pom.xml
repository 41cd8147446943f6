<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.docket</groupId>
    <artifactId>docket</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>docket-ops</artifactId>
  <description>The server, the command line and the benchmarks</description>

  <properties>
    <start-class>dev.docket.internal.cli.Main</start-class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.docket</groupId>
      <artifactId>docket-adapters</artifactId>
      <exclusions>
        <!-- Only an application that embeds Docket has buses to configure. -->
        <exclusion>
          <groupId>org.axonframework</groupId>
          <artifactId>axon-spring-boot-starter</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.docket</groupId>
      <artifactId>docket-fixtures</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webmvc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-websocket</artifactId>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-json-jackson3</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-tracing-bridge-otel</artifactId>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-exporter-otlp</artifactId>
      <exclusions>
        <exclusion>
          <groupId>io.opentelemetry</groupId>
          <artifactId>opentelemetry-exporter-sender-okhttp</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-exporter-sender-jdk</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- Without its native compressors, which kafka@1 does not use. -->
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <exclusions>
        <exclusion>
          <groupId>com.github.luben</groupId>
          <artifactId>zstd-jni</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.xerial.snappy</groupId>
          <artifactId>snappy-java</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- The demo's mail server. -->
    <dependency>
      <groupId>com.github.davidmoten</groupId>
      <artifactId>subethasmtp</artifactId>
      <version>7.2.2</version>
    </dependency>
    <dependency>
      <groupId>com.palantir.javapoet</groupId>
      <artifactId>javapoet</artifactId>
      <version>0.23.0</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.docket</groupId>
      <artifactId>docket-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- A flat jar starts faster than nested ones. Spring Boot's parent says how its files merge. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <outputFile>${project.build.directory}/docket.jar</outputFile>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <filters combine.children="append">
            <filter>
              <artifact>net.sf.jasperreports:jasperreports-fonts</artifact>
              <excludes>
                <exclude>**/*Condensed*</exclude>
              </excludes>
            </filter>
          </filters>
        </configuration>
      </plugin>
      <!-- The class-data archive for ops/docket. It is named only once it is whole, since Java crashes on half of one.
           Docket runs without it, so a failure here leaves the build good. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>class-data-archive</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target xmlns:if="ant:if">
                <delete file="${project.build.directory}/docket.jsa"/>
                <java jar="${project.build.directory}/docket.jar" fork="true" timeout="180000" inputstring=""
                      resultproperty="status">
                  <jvmarg value="-XX:ArchiveClassesAtExit=${project.build.directory}/draft.jsa"/>
                  <jvmarg line="-XX:TieredStopAtLevel=1 -Xlog:cds*=off"/>
                  <arg value="warm-up"/>
                </java>
                <condition property="whole">
                  <equals arg1="${status}" arg2="0"/>
                </condition>
                <move if:set="whole" file="${project.build.directory}/draft.jsa"
                      tofile="${project.build.directory}/docket.jsa" failonerror="false"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- mvn -DskipTests -Pimage package: the container image. See docs/operate/containers.md. -->
    <profile>
      <id>image</id>
      <properties>
        <image.goal>dockerBuild</image.goal>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.google.cloud.tools</groupId>
            <artifactId>jib-maven-plugin</artifactId>
            <version>3.5.2</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>${image.goal}</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <from>
                <image>eclipse-temurin:17-jre</image>
              </from>
              <to>
                <image>docket:${project.version}</image>
              </to>
              <!-- Java archives classes only from jars. -->
              <containerizingMode>packaged</containerizingMode>
              <container>
                <user>65532:65532</user>
                <mainClass>${start-class}</mainClass>
                <args>serve</args>
                <jvmFlags>-XX:MaxRAMPercentage=50,-XX:+ExitOnOutOfMemoryError</jvmFlags>
                <environment>
                  <DOCKET_DATA>/data/docket</DOCKET_DATA>
                  <SERVER_ADDRESS>0.0.0.0</SERVER_ADDRESS>
                  <LC_ALL>C.UTF-8</LC_ALL>
                </environment>
                <ports>8080</ports>
                <volumes>/data</volumes>
              </container>
              <!-- Whichever user runs the image makes the data folder in here, for that user alone. -->
              <extraDirectories>
                <permissions>
                  <permission>
                    <file>/data</file>
                    <mode>777</mode>
                  </permission>
                </permissions>
              </extraDirectories>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
