<ControllerDef ganiviewLanes="1">
 <Tags filename="stroll.preview.tags.xml"/>
 <Fragments filename="stroll.preview.fragments.xml"/>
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
