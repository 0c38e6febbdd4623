<ControllerDef ganiviewLanes="1">
 <Tags filename="wave.preview.tags.xml"/>
 <Fragments filename="wave.preview.fragments.xml"/>
 <FragmentDefs>
  <demo_wave scopes="FullBody" flags="Persistent"/>
 </FragmentDefs>
 <ScopeDefs>
  <FullBody layer="0" numLayers="1" context="Character"/>
  <Upper layer="1" numLayers="1" context="Character"/>
 </ScopeDefs>
</ControllerDef>
