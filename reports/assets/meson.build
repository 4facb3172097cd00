embedded += files('conclusion.html', 'junit.xml', 'reasons.json', 'report.css', 'report.html',
  'report.js', 'report.md', 'strings.json', 'summary.html', 'variant.html')
