<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>perftest</groupId>
  <artifactId>perftest-parent</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>
  <description>Latency and bandwidth benchmark for network and memory transports</description>

  <modules>
    <module>perftest-core</module>
    <module>perftest-cli</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- Equal sources give equal jars, which is what lets an ssh host keep its cached copy. -->
    <project.build.outputTimestamp>2027-01-01T00:00:00Z</project.build.outputTimestamp>
    <build.folder>target</build.folder>
    <netty.version>4.2.22.Final</netty.version>
    <lwjgl.version>3.4.3</lwjgl.version>
    <netty.natives>linux-x86_64</netty.natives>
    <lwjgl.natives>natives-linux</lwjgl.natives>
    <deb.architecture>amd64</deb.architecture>
    <test.jvm.options>"@${maven.multiModuleProjectDirectory}/perftest-core/src/main/jvm-options" "@${maven.multiModuleProjectDirectory}/perftest-core/src/main/jvm-tuning" -XX:+UseSerialGC -Djava.util.logging.config.file=/dev/null</test.jvm.options>
    <!-- For a JVM that measures nothing. Each test loads its own copy of the hot classes, and ends before C2 has compiled it. -->
    <test.jvm.cold.options>-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote</test.jvm.cold.options>
    <skipTests>false</skipTests>
    <skipITs>${skipTests}</skipITs>
    <!-- The JUnit tags to run. A test that needs more than Java and Maven, or much time, has one. -->
    <groups>none()</groups>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.1.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${project.basedir}/${build.folder}</directory>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <!-- Linking each string concatenation at run time would slow every start. -->
            <compilerArgs><arg>-XDstringConcat=inline</arg></compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.7.0</version>
          <configuration><argLine>${test.jvm.options} ${test.jvm.cold.options}</argLine></configuration>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.7.0</version>
          <configuration><argLine>${test.jvm.options}</argLine></configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.8.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.12.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <goals><goal>enforce</goal></goals>
            <configuration>
              <rules>
                <requireJavaVersion><version>${maven.compiler.release}</version></requireJavaVersion>
                <requireMavenVersion><version>3.10</version></requireMavenVersion>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Sources and Javadoc are built in the install phase, so that package and verify do not wait for them. -->
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution><phase>install</phase><goals><goal>jar-no-fork</goal></goals></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <doclint>all,-missing,-reference</doclint>
          <quiet>true</quiet>
        </configuration>
        <executions>
          <execution><phase>install</phase><goals><goal>jar</goal></goals></execution>
        </executions>
      </plugin>
      <!-- The default execution would run before those two. -->
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <executions>
          <execution><id>default-install</id><phase>none</phase></execution>
          <execution><id>install</id><phase>install</phase><goals><goal>install</goal></goals></execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>arm</id>
      <activation><os><arch>aarch64</arch></os></activation>
      <properties>
        <netty.natives>linux-aarch_64</netty.natives>
        <lwjgl.natives>natives-linux-arm64</lwjgl.natives>
        <deb.architecture>arm64</deb.architecture>
      </properties>
    </profile>

    <!-- The launcher's build has its own folder, so that unchecked classes never pass for checked ones. -->
    <profile>
      <id>launcher</id>
      <activation><property><name>launcher</name></property></activation>
      <properties>
        <build.folder>target/launcher</build.folder>
        <maven.test.skip>true</maven.test.skip>
      </properties>
    </profile>

    <!-- The tests that the default build leaves out. -Dgroups=TAG selects some of them. -->
    <profile>
      <id>extended</id>
      <properties>
        <groups>any()</groups>
      </properties>
    </profile>

    <profile>
      <id>checks</id>
      <activation><property><name>!launcher</name></property></activation>
      <modules>
        <module>lint.xml</module>
      </modules>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <showWarnings>true</showWarnings>
                  <compilerArgs combine.children="append">
                    <arg>-Xlint:all,-processing</arg>
                    <arg>-Werror</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -Xep:EnumOrdinal:OFF -Xep:MissingSummary:OFF -Xep:ThreadPriorityCheck:OFF -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=perftest</arg>
                  </compilerArgs>
                  <annotationProcessorPaths>
                    <path>
                      <groupId>com.google.errorprone</groupId>
                      <artifactId>error_prone_core</artifactId>
                      <version>2.54.0</version>
                    </path>
                    <path>
                      <groupId>com.uber.nullaway</groupId>
                      <artifactId>nullaway</artifactId>
                      <version>0.14.4</version>
                    </path>
                  </annotationProcessorPaths>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
