<MannequinPreview ganiviewVersion="3">
 <controllerDef filename="walk.preview.controller.xml"/>
 <contexts>
  <contextData name="Character" enabled="1" database="walk.preview.clips.adb" context="Character"/>
 </contexts>
</MannequinPreview>
