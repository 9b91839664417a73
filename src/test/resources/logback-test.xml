<configuration>
  <appender name="errors" class="dev.tickgate.sim.ErrorLog"/>
  <root level="ERROR">
    <appender-ref ref="errors"/>
  </root>
</configuration>
