<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fox-motion">
    <comment>Fox Engine animation</comment>
    <icon name="ganiview"/>
    <glob pattern="*.mtar"/>
    <glob pattern="*.gani"/>
  </mime-type>
  <mime-type type="application/x-fox-model">
    <comment>Fox Engine model or rig</comment>
    <icon name="ganiview"/>
    <glob pattern="*.fmdl"/>
    <glob pattern="*.frig"/>
    <glob pattern="*.frdv"/>
    <glob pattern="*.ask"/>
  </mime-type>
  <mime-type type="application/x-fox-package">
    <comment>Fox Engine package</comment>
    <icon name="ganiview"/>
    <glob pattern="*.fpk"/>
    <glob pattern="*.fpkd"/>
    <glob pattern="*.mgsv"/>
  </mime-type>
  <mime-type type="application/x-renderware">
    <comment>RenderWare animation or model</comment>
    <icon name="ganiview"/>
    <glob pattern="*.anm"/>
    <glob pattern="*.uva"/>
    <glob pattern="*.dff"/>
    <glob pattern="*.rws"/>
    <glob pattern="*.ska"/>
  </mime-type>
</mime-info>
