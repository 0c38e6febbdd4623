<AnimDB FragDef="wave.preview.fragments.xml" TagDef="wave.preview.tags.xml">
 <FragmentList>
  <demo_wave>
   <Fragment Tags="">
    <AnimLayer>
     <Blend ExitTime="0" StartTime="0" Duration="0.2"/>
     <Animation name="demo_wave" ganiviewKey="fc53be7ad4b4f439" ganiviewArchive="both.fpk" ganiviewMember="/mod/X.mtar"/>
    </AnimLayer>
   </Fragment>
  </demo_wave>
 </FragmentList>
</AnimDB>
