<History StartTime="0" EndTime="1" ganiviewSetup="../Preview/Hero.xml">
 <Item Time="0" ScopeMask="Body" FragmentID="Idle" OptionIdx="0"/>
</History>
