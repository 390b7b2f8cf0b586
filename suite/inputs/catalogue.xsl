<!-- Groups a catalogue's books by shelf, sorts them by price, and turns each title round. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="xml" omit-xml-declaration="yes"/>
  <xsl:key name="shelves" match="book" use="@shelf"/>
  <xsl:template match="/catalogue">
    <body>
      <xsl:for-each select="book[generate-id() = generate-id(key('shelves', @shelf)[1])]">
        <xsl:sort select="@shelf" data-type="number"/>
        <h2><xsl:value-of select="concat(@shelf, ': ', sum(key('shelves', @shelf)/price))"/></h2>
        <xsl:apply-templates select="key('shelves', @shelf)">
          <xsl:sort select="price" data-type="number" order="descending"/>
        </xsl:apply-templates>
      </xsl:for-each>
    </body>
  </xsl:template>
  <xsl:template match="book">
    <p id="b{@id}">
      <xsl:call-template name="reverse">
        <xsl:with-param name="text" select="concat(normalize-space(title), ' ')"/>
      </xsl:call-template>
      <xsl:if test="price &gt; 50"><b><xsl:value-of select="translate(title, ' ', '-')"/></b></xsl:if>
    </p>
  </xsl:template>
  <xsl:template name="reverse">
    <xsl:param name="text"/>
    <xsl:if test="$text">
      <xsl:call-template name="reverse">
        <xsl:with-param name="text" select="substring-after($text, ' ')"/>
      </xsl:call-template>
      <i><xsl:value-of select="substring-before($text, ' ')"/></i>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
