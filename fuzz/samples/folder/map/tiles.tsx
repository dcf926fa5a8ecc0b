<tileset name="cove" tilewidth="16" tileheight="16" columns="16" tilecount="16" margin="0" spacing="0">
 <tileoffset x="0" y="1"/>
 <image source="cove.png" trans="ff00ff" width="256" height="16"/>
 <tile id="0"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="1" type="Water"><animation><frame tileid="2" duration="9"/></animation></tile>
 <tile id="2"><objectgroup><object x="0" y="0"><polygon points="0,16 16,0 16,16"/></object></objectgroup></tile>
 <tile id="3" type="OneWay"/>
 <wangsets><wangset name="a" type="corner"><wangcolor name="Ground"/><wangtile tileid="4" wangid="0,1,0,1,0,1,0,0"/></wangset></wangsets>
</tileset>
