<ControllerDef ganiviewLanes="1">
 <Tags filename="walk.preview.tags.xml"/>
 <Fragments filename="walk.preview.fragments.xml"/>
 <FragmentDefs>
  <stateHelp_mirrored scopes="FullBody" flags="Persistent"/>
 </FragmentDefs>
 <ScopeDefs>
  <FullBody layer="0" numLayers="1" context="Character"/>
  <Upper layer="1" numLayers="1" context="Character"/>
 </ScopeDefs>
</ControllerDef>
