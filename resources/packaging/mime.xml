<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-linviz">
    <comment>linviz demo or lesson</comment>
    <sub-class-of type="application/zip"/>
    <icon name="linviz"/>
    <glob pattern="*.linviz"/>
  </mime-type>
</mime-info>
