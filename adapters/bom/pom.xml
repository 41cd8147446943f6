<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, or an application that imports it would get Boot's versions too. -->
  <groupId>dev.docket</groupId>
  <artifactId>docket-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>The versions of Docket's artifacts, and of the Axon that they are tested with</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.docket</groupId>
        <artifactId>docket-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.docket</groupId>
        <artifactId>docket-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.docket</groupId>
        <artifactId>docket-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.docket</groupId>
        <artifactId>docket-test</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.docket</groupId>
        <artifactId>docket-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.docket</groupId>
        <artifactId>docket-projections</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.docket</groupId>
        <artifactId>docket-adapters</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.docket</groupId>
        <artifactId>docket-fixtures</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.axonframework</groupId>
        <artifactId>axon-bom</artifactId>
        <version>4.13.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <!-- The version in Axon's BOM cannot read a ReplayToken with Jackson 3. -->
      <dependency>
        <groupId>org.axonframework</groupId>
        <artifactId>axon-messaging</artifactId>
        <version>4.13.2</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
