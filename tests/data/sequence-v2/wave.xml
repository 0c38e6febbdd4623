<History StartTime="0" EndTime="2.8028">
 <Item Time="0" ScopeMask="FullBody" FragmentID="demo_wave" OptionIdx="0"/>
</History>
