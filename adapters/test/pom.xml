<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.docket</groupId>
    <artifactId>docket</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>docket-test</artifactId>
  <description>An in-memory Docket for JUnit and Spring Boot tests</description>

  <!-- The runtime is the application's own: docket-adapters, or the starter, which holds a copy of it. -->
  <dependencies>
    <dependency>
      <groupId>dev.docket</groupId>
      <artifactId>docket-fixtures</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.docket</groupId>
      <artifactId>docket-adapters</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
