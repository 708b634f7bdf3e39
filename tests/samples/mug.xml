<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<SpRL>
    <CP>Café</CP>
    <TEXT>The mug is on the shelf. Go 2 km from home to the café.</TEXT>
    <TAGS>
        <TRAJECTOR id="T1" start="0" end="7" text="The mug" />
        <SPATIAL_INDICATOR id="S1" start="11" end="13" text="on" />
        <LANDMARK id="L1" start="14" end="23" text="the shelf" />
        <TRAJECTOR id="T2" start="-1" end="-1" text="" />
        <MOTION_INDICATOR id="M1" start="25" end="27" text="Go" />
        <DISTANCE id="DIS1" start="28" end="32" text="2 km" />
        <PATH id="P1" start="33" end="42" text="from home" />
        <PATH id="P2" start="43" end="54" text="to the café" />
        <RELATION id="SR1" trajector_id="T1" landmark_id="L1" spatial_indicator_id="S1" general_type="REGION" RCC8_value="EC" FoR="intrinsic" note="kept" />
        <RELATION id="SR2" trajector_id="T2" motion_id="M1" path_id="P2, P1" quantitative_value="DIS1" general_type="DIRECTION" />
    </TAGS>
</SpRL>
