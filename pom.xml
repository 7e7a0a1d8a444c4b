<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.weft</groupId>
  <artifactId>weft-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>Weft</name>
  <description>Runs unmodified Java loops on the CPU's vector and crypto instructions.</description>

  <modules>
    <module>lowering</module>
    <module>intrinsics</module>
    <module>targets</module>
    <module>graal-plugin</module>
    <module>tests</module>
    <module>jmh-benchmarks</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- Not "release": javac then refuses to export the JDK's internal packages. -->
    <maven.compiler.source>25</maven.compiler.source>
    <maven.compiler.target>25</maven.compiler.target>
    <graal.version>25.0.4</graal.version>
    <!-- What a module adds to the command line of its test JVM. -->
    <test.jvm.options/>
    <jvmci.options>
      -XX:+UnlockExperimentalVMOptions -XX:+EnableJVMCI --add-modules=jdk.internal.vm.ci
      -Djvmci.Compiler=null
      --add-exports=java.base/jdk.internal.loader=ALL-UNNAMED
      --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.aarch64=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.amd64=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.code=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.code.site=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.code.stack=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.common=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.hotspot=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.hotspot.aarch64=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.hotspot.amd64=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.meta=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.runtime=ALL-UNNAMED
      --add-exports=jdk.internal.vm.ci/jdk.vm.ci.services=ALL-UNNAMED
    </jvmci.options>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.13.4</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.graalvm.compiler</groupId>
        <artifactId>compiler</artifactId>
        <version>${graal.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.weft</groupId>
        <artifactId>weft-lowering</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.weft</groupId>
        <artifactId>weft-intrinsics</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.weft</groupId>
        <artifactId>weft-targets</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.weft</groupId>
        <artifactId>weft-graal-plugin</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.7.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <compilerArgs>
              <!-- Weft's first compilation runs cold, and linking each concatenation would delay it. -->
              <arg>-XDstringConcat=inline</arg>
              <arg>--add-modules=jdk.internal.vm.ci</arg>
              <arg>--add-exports=java.base/jdk.internal.loader=ALL-UNNAMED</arg>
              <arg>--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.aarch64=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.amd64=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.code=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.code.site=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.code.stack=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.common=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.hotspot=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.hotspot.aarch64=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.hotspot.amd64=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.meta=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.runtime=ALL-UNNAMED</arg>
              <arg>--add-exports=jdk.internal.vm.ci/jdk.vm.ci.services=ALL-UNNAMED</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <argLine>${test.jvm.options}</argLine>
            <systemPropertyVariables>
              <project.root>${maven.multiModuleProjectDirectory}</project.root>
            </systemPropertyVariables>
            <properties>
              <configurationParameters>
                jqwik.database = target/jqwik-database
                jqwik.reporting.onlyfailures = true
              </configurationParameters>
            </properties>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>2.46.1</version>
          <configuration>
            <java>
              <palantirJavaFormat>
                <version>2.80.0</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- The slow checks. bin/test turns them on. -->
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.12.10</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.* -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.weft</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=dev.weft</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
