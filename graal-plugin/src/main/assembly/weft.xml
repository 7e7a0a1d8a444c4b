<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>weft</id>
  <includeBaseDirectory>false</includeBaseDirectory>

  <fileSets>
    <fileSet>
      <directory>${project.parent.basedir}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>THIRD-PARTY-NOTICES.md</include>
        <include>docs/*</include>
        <include>bin/jdk.sh</include>
      </includes>
    </fileSet>
  </fileSets>

  <files>
    <file>
      <source>${project.parent.basedir}/bin/weft</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/${project.build.finalName}-agent.jar</source>
      <outputDirectory>lib</outputDirectory>
      <destName>weft-agent.jar</destName>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <includes>
        <include>dev.weft:*</include>
        <include>info.picocli:picocli</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib/graal</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <includes>
        <include>org.graalvm.*:*</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib/demo</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <excludes>
        <exclude>dev.weft:*</exclude>
        <exclude>info.picocli:*</exclude>
        <exclude>org.graalvm.*:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
