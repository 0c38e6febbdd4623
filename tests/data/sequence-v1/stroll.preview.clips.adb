<AnimDB FragDef="stroll.preview.fragments.xml" TagDef="stroll.preview.tags.xml">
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
