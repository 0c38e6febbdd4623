<TagDefinition version="2">
 <Tags>
  <Tag name="demo_wave"/>
 </Tags>
</TagDefinition>
