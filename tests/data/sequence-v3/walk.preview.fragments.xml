<TagDefinition version="2">
 <Tags>
  <Tag name="stateHelp_mirrored"/>
 </Tags>
</TagDefinition>
