embedded += files('actions.json', 'actions.schema.json', 'fillings.json', 'stand-ins.json')
embedded += files('synonyms.json')
embedded += files('controls.json')
