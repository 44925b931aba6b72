<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.windlass</groupId>
    <artifactId>windlass-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>windlass-samples</artifactId>
  <description>The windlass command and its jlinked runtime.</description>

  <properties>
    <!-- Beyond what module-info requires: the built-in transport, what Aeron needs of the JDK, and Flight Recorder. -->
    <runtime.modules>dev.windlass.samples,dev.windlass.transport.nio,java.management,jdk.unsupported,jdk.jfr</runtime.modules>
    <runtime.linked>${project.build.directory}/linked</runtime.linked>
    <runtime.name>windlass-${project.version}</runtime.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.windlass</groupId>
      <artifactId>windlass-reliability</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.windlass</groupId>
      <artifactId>windlass-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.windlass</groupId>
      <artifactId>windlass-transport-nio</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <useModulePath>false</useModulePath>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>link-runtime</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="runtime" location="${project.build.directory}/runtime"/>
                <delete file="${project.build.directory}/runtime.stamp"/>
                <delete dir="${runtime.linked}" removeNotFollowedSymlinks="true"/>
                <exec executable="${java.home}/bin/jlink" failonerror="true">
                  <arg line="-J-XX:TieredStopAtLevel=1 --add-modules ${runtime.modules} --no-header-files --no-man-pages"/>
                  <arg value="--module-path"/>
                  <arg pathref="maven.runtime.classpath"/>
                  <arg value="--output"/>
                  <arg file="${runtime.linked}"/>
                </exec>
                <copy todir="${runtime.linked}">
                  <fileset dir="src/runtime"/>
                </copy>
                <!-- The archive is packed from the linked image. This copy is the user's: its plugins outlive a rebuild. -->
                <mkdir dir="${runtime}"/>
                <delete includeemptydirs="true">
                  <fileset dir="${runtime}" excludes="plugins/**"/>
                </delete>
                <copy todir="${runtime}">
                  <fileset dir="${runtime.linked}"/>
                </copy>
                <chmod dir="${runtime}" includes="bin/*,lib/jspawnhelper,lib/jexec" perm="755"/>
                <touch file="${project.build.directory}/runtime.stamp"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
