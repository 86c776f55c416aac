  <fieldType name="string" class="solr.StrField" docValues="true" sortMissingLast="true"/>
  <fieldType name="strings" class="solr.StrField" docValues="true" sortMissingLast="true" multiValued="true"/>
  <fieldType name="boolean" class="solr.BoolField" docValues="true" sortMissingLast="true"/>
  <fieldType name="int" class="solr.IntPointField" docValues="true"/>
  <fieldType name="long" class="solr.LongPointField" docValues="true"/>
  <fieldType name="date" class="solr.DatePointField" docValues="true"/>
  <!-- Texts that are only read back, of any length. -->
  <fieldType name="kept" class="solr.StrField" indexed="false" multiValued="true"/>
  <!-- Czech words, analysed as KAPP's search expects. -->
  <fieldType name="text" class="solr.TextField" positionIncrementGap="100">
    <analyzer>
      <tokenizer class="solr.StandardTokenizerFactory"/>
      <filter class="solr.LowerCaseFilterFactory"/>
      <filter class="solr.CzechStemFilterFactory"/>
      <filter class="solr.ASCIIFoldingFilterFactory"/>
    </analyzer>
  </fieldType>

  <field name="_version_" type="long" indexed="false" stored="false"/>
  <field name="indextime" type="date" default="NOW"/>
  <!-- Any other field is kept as a list of texts, so that an import loses nothing. -->
  <dynamicField name="*" type="kept"/>
