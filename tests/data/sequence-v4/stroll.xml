<History StartTime="0" EndTime="10.073733806610107" ganiviewVersion="4">
 <Item Time="0" ScopeMask="FullBody" FragmentID="demo_idle" OptionIdx="0"/>
 <Item Time="1" ScopeMask="FullBody" FragmentID="demo_walk_st" OptionIdx="0"/>
 <Item Time="2.334667" ScopeMask="FullBody" FragmentID="demo_walk_lp" OptionIdx="0"/>
 <Item Time="2.934667" ScopeMask="Upper" FragmentID="demo_wave" OptionIdx="0"/>
 <Item Time="6.6056" ScopeMask="FullBody" FragmentID="demo_walk_ed" OptionIdx="0"/>
 <Item Time="8.073734" ScopeMask="FullBody" FragmentID="demo_idle_2" OptionIdx="0"/>
 <ganiviewEmbedded ganiviewModels="" Time="10.073733806610107">
  <controllerDef filename="ganiview/controller.xml"/>
  <contexts>
   <contextData name="Character" enabled="1" database="ganiview/clips.adb" context="Character"/>
  </contexts>
  <AnimDB FragDef="ganiview/Fragments.xml" TagDef="ganiview/Tags.xml" ganiviewFile="ganiview/clips.adb">
   <FragmentList>
    <demo_idle>
     <Fragment Tags="">
      <AnimLayer>
       <Blend ExitTime="0" StartTime="0" Duration="0.2"/>
       <Animation name="demo_idle" flags="Loop" ganiviewKey="fc5215cbd825ae64" ganiviewArchive=":demo"/>
      </AnimLayer>
     </Fragment>
    </demo_idle>
    <demo_walk_st>
     <Fragment Tags="">
      <AnimLayer>
       <Blend ExitTime="0" StartTime="0" Duration="0.2"/>
       <Animation name="demo_walk_st" ganiviewKey="fc5343f0009ee443" ganiviewArchive=":demo"/>
      </AnimLayer>
     </Fragment>
    </demo_walk_st>
    <demo_walk_lp>
     <Fragment Tags="">
      <AnimLayer>
       <Blend ExitTime="0" StartTime="0" Duration="0"/>
       <Animation name="demo_walk_lp" flags="Loop" ganiviewKey="fc5353d58a9d7ebc" ganiviewArchive=":demo"/>
      </AnimLayer>
     </Fragment>
    </demo_walk_lp>
    <demo_wave>
     <Fragment Tags="">
      <AnimLayer>
       <Blend ExitTime="0" StartTime="0" Duration="0.3"/>
       <Animation name="demo_wave" ganiviewKey="fc53be7ad4b4f439" ganiviewArchive=":demo"/>
      </AnimLayer>
     </Fragment>
    </demo_wave>
    <demo_walk_ed>
     <Fragment Tags="">
      <AnimLayer>
       <Blend ExitTime="0" StartTime="0" Duration="0"/>
       <Animation name="demo_walk_ed" ganiviewKey="fc50062921baf16b" ganiviewArchive=":demo"/>
      </AnimLayer>
     </Fragment>
    </demo_walk_ed>
    <demo_idle_2>
     <Fragment Tags="">
      <AnimLayer>
       <Blend ExitTime="0" StartTime="0" Duration="0.3"/>
       <Animation name="demo_idle" flags="Loop" ganiviewKey="fc5215cbd825ae64" ganiviewArchive=":demo"/>
      </AnimLayer>
     </Fragment>
    </demo_idle_2>
   </FragmentList>
  </AnimDB>
  <ControllerDef ganiviewLanes="1" ganiviewFile="ganiview/controller.xml">
   <Tags filename="ganiview/Tags.xml"/>
   <Fragments filename="ganiview/Fragments.xml"/>
   <FragmentDefs>
    <demo_idle scopes="FullBody" flags="Persistent"/>
    <demo_walk_st scopes="FullBody" flags="Persistent"/>
    <demo_walk_lp scopes="FullBody" flags="Persistent"/>
    <demo_wave scopes="Upper"/>
    <demo_walk_ed scopes="FullBody" flags="Persistent"/>
    <demo_idle_2 scopes="FullBody" flags="Persistent"/>
   </FragmentDefs>
   <ScopeDefs>
    <FullBody layer="0" numLayers="1" context="Character"/>
    <Upper layer="1" numLayers="1" context="Character"/>
   </ScopeDefs>
  </ControllerDef>
  <TagDefinition version="2" ganiviewFile="ganiview/fragments.xml">
   <Tags>
    <Tag name="demo_idle"/>
    <Tag name="demo_walk_st"/>
    <Tag name="demo_walk_lp"/>
    <Tag name="demo_wave"/>
    <Tag name="demo_walk_ed"/>
    <Tag name="demo_idle_2"/>
   </Tags>
  </TagDefinition>
  <TagDefinition version="2" ganiviewFile="ganiview/tags.xml">
   <Tags/>
  </TagDefinition>
 </ganiviewEmbedded>
</History>
