<MannequinPreview ganiviewVersion="2">
 <controllerDef filename="wave.preview.controller.xml"/>
 <contexts>
  <contextData name="Character" enabled="1" database="wave.preview.clips.adb" context="Character"/>
 </contexts>
</MannequinPreview>
