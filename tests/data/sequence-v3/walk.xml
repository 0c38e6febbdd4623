<History StartTime="0" EndTime="2.8028">
 <Item Time="0" ScopeMask="FullBody" FragmentID="stateHelp_mirrored" OptionIdx="0" Trump="1"/>
</History>
