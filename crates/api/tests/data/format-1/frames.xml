<?xml version="1.0" encoding="UTF-8"?>
<caseframedata>
  <entry headword="貼る/はる" predtype="動">
    <caseframe id="貼る/はる:動7" frequency="12">
      <argument case="ヲ格" frequency="12"><component frequency="12">切手/きって</component></argument>
      <argument case="ニ格" frequency="5"><component frequency="5">封筒/ふうとう</component></argument>
    </caseframe>
  </entry>
</caseframedata>
