<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- What the formatter and Error Prone leave open. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="600"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="IllegalImport">
      <property name="regexp" value="true"/>
      <property name="illegalPkgs" value="sun, org\.mockito, org\.apache\.iceberg\.relocated"/>
    </module>
    <module name="ImportControl">
      <property name="file" value="${root}/.mvn/import-control.xml"/>
      <property name="path" value="[\\/]src[\\/]main[\\/]"/>
    </module>
    <module name="MatchXpath">
      <property name="query" value="//TYPE/IDENT[@text='var']"/>
      <message key="matchxpath.match" value="Name the type."/>
    </module>
    <module name="MethodLength">
      <property name="max" value="100"/>
    </module>
    <module name="MethodName"/>
    <module name="ModifierOrder"/>
    <module name="NeedBraces"/>
    <module name="OneStatementPerLine"/>
    <module name="OneTopLevelClass"/>
    <module name="OuterTypeFilename"/>
    <module name="PackageName"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="TodoComment">
      <property name="format" value="TODO|FIXME"/>
    </module>
    <module name="TypeName"/>
    <module name="UpperEll"/>
  </module>
</module>
