// The toolbar button folds and unfolds the panel.
chrome.action.onClicked.addListener((tab) => {
  chrome.tabs.sendMessage(tab.id, 'toggle-panel').catch(() => {
    console.info('This tab has no panel. Reload it, or add its host to "matches" in manifest.json.');
  });
});
