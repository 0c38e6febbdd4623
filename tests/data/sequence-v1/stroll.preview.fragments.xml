<TagDefinition version="2">
 <Tags>
  <Tag name="demo_idle"/>
  <Tag name="demo_walk_st"/>
  <Tag name="demo_walk_lp"/>
  <Tag name="demo_wave"/>
  <Tag name="demo_walk_ed"/>
  <Tag name="demo_idle_2"/>
 </Tags>
</TagDefinition>
