<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weft-graal-plugin</artifactId>
  <description>The Graal phases, the agent, the reports and the command line.</description>

  <properties>
    <test.jvm.options>${jvmci.options}</test.jvm.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-lowering</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-intrinsics</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-targets</artifactId>
    </dependency>
    <dependency>
      <groupId>org.graalvm.compiler</groupId>
      <artifactId>compiler</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <!-- Once more for old JDKs, which must be able to load the agent to hear that they are too old. -->
          <execution>
            <id>agent</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>11</release>
              <includes>
                <include>dev/weft/plugin/boot/*.java</include>
              </includes>
              <outputDirectory>${project.build.directory}/agent-classes</outputDirectory>
              <compilerArgs combine.self="override">
                <arg>-XDstringConcat=inline</arg>
                <arg>-proc:none</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>agent</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>agent</classifier>
              <classesDirectory>${project.build.directory}/agent-classes</classesDirectory>
              <archive>
                <manifestEntries>
                  <Premain-Class>dev.weft.plugin.boot.Agent</Premain-Class>
                  <Launcher-Agent-Class>dev.weft.plugin.boot.Launcher</Launcher-Agent-Class>
                  <Main-Class>dev.weft.plugin.boot.Launcher</Main-Class>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <configuration>
          <descriptors>
            <descriptor>src/main/assembly/weft.xml</descriptor>
          </descriptors>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
        </configuration>
        <executions>
          <!-- What bin/weft runs in a checkout. -->
          <execution>
            <id>unpacked</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>weft</finalName>
              <formats>
                <format>dir</format>
              </formats>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
