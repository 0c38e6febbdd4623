<History StartTime="0" EndTime="10.073733806610107">
 <Item Time="0" ScopeMask="FullBody" FragmentID="demo_idle" OptionIdx="0"/>
 <Item Time="1" ScopeMask="FullBody" FragmentID="demo_walk_st" OptionIdx="0"/>
 <Item Time="2.334667" ScopeMask="FullBody" FragmentID="demo_walk_lp" OptionIdx="0"/>
 <Item Time="2.934667" ScopeMask="Upper" FragmentID="demo_wave" OptionIdx="0"/>
 <Item Time="6.6056" ScopeMask="FullBody" FragmentID="demo_walk_ed" OptionIdx="0"/>
 <Item Time="8.073734" ScopeMask="FullBody" FragmentID="demo_idle_2" OptionIdx="0"/>
</History>
