<?xml version="1.0" encoding="UTF-8"?>
{{#junit}}
<testsuites name="layerproof" tests="{{tests}}" failures="{{failure}}" errors="{{error}}">
{{#suites}}
  <testsuite name="layerproof.{{suite}}" tests="{{tests}}" failures="{{failure}}" errors="{{error}}" skipped="{{skipped}}"{{#about.time}} timestamp="{{.}}"{{/about.time}}>
{{#has_scope}}
    <properties>
{{#statements}}
      <property name="{{key}}" value="{{value}}"/>
{{/statements}}
    </properties>
{{/has_scope}}
{{#cases}}
    <testcase classname="layerproof.{{suite}}" name="{{name}}">{{#element}}<{{.}} message="{{message}}">{{message}}</{{.}}>{{/element}}</testcase>
{{/cases}}
  </testsuite>
{{/suites}}
</testsuites>{{/junit}}
