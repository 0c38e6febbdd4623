<MannequinPreview ganiviewVersion="1" ganiviewModels="">
 <controllerDef filename="stroll.preview.controller.xml"/>
 <contexts>
  <contextData name="Character" enabled="1" database="stroll.preview.clips.adb" context="Character"/>
 </contexts>
</MannequinPreview>
