<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>perftest</groupId>
    <artifactId>perftest-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>pom.xml</relativePath>
  </parent>
  <artifactId>perftest-lint</artifactId>
  <packaging>pom</packaging>
  <description>Lints the sources of both modules. It depends on neither, so it runs while they compile.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>perftest-*/src/*/java/**/*.java</include>
              <include>examples/*/src/*/java/**/*.java</include>
            </includes>
            <palantirJavaFormat><version>2.103.0</version></palantirJavaFormat>
          </java>
        </configuration>
        <executions>
          <execution><phase>verify</phase><goals><goal>check</goal></goals></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <dependencies>
          <dependency>
            <groupId>com.puppycrawl.tools</groupId>
            <artifactId>checkstyle</artifactId>
            <version>14.6.0</version>
          </dependency>
        </dependencies>
        <configuration>
          <configLocation>${project.basedir}/.mvn/checkstyle.xml</configLocation>
          <sourceDirectories>
            <sourceDirectory>perftest-core/src</sourceDirectory>
            <sourceDirectory>perftest-cli/src</sourceDirectory>
            <sourceDirectory>examples/aeron/src</sourceDirectory>
            <sourceDirectory>examples/netty-codec/src</sourceDirectory>
          </sourceDirectories>
        </configuration>
        <executions>
          <execution><phase>verify</phase><goals><goal>check</goal></goals></execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
