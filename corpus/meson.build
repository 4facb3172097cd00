embedded += files('actions.json', 'fillings.json', 'stand-ins.json')
embedded += files('synonyms.json')
