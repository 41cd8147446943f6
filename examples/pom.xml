<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>examples</artifactId>
  <version>1.0.0</version>
  <packaging>pom</packaging>
  <description>Builds both services with one command. Neither inherits anything from it</description>

  <modules>
    <module>library</module>
    <module>postal</module>
  </modules>
</project>
