<AnimDB FragDef="walk.preview.fragments.xml" TagDef="walk.preview.tags.xml">
 <FragmentList>
  <stateHelp_mirrored>
   <Fragment Tags="">
    <AnimLayer>
     <Blend ExitTime="0" StartTime="0" Duration="0.2"/>
     <Animation name="demo_wave" ganiviewKey="fc53be7ad4b4f439" ganiviewArchive=":demo" ganiviewMirror="1"/>
    </AnimLayer>
   </Fragment>
  </stateHelp_mirrored>
 </FragmentList>
</AnimDB>
