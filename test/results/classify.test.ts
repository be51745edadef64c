import { expect, test } from 'bun:test';
import { classifyFailure, failureFromText, requestStatusIn } from '../../src/results/classify.ts';

test.each([
  ['Request failed: GET /api/orders answered 500', 'network', true],
  ['net::ERR_CONNECTION_REFUSED', 'network', true],
  ['Uncaught TypeError: Failed to fetch', 'network', true],
  ['Timeout 5000ms exceeded', 'timeout', true],
  ['Element not found: #timeout', 'element', true],
  ['Button not found: "Network error"', 'element', true],
  ['Button is disabled: "Save"', 'element', false],
  ['Text not found: "Request timed out"', 'assertion', false],
  ['Expected at least 3 of .timeout, found 1', 'assertion', false],
  ['HTTP 404', 'assertion', false],
  ['Uncaught ReferenceError: timeout is not defined', 'script', false],
  ['Build error: net::ERR_ is not a module', 'script', false],
])('%s is of kind %s', (message, kind, isTriedAgain) => {
  expect([classifyFailure(message), failureFromText(message).retryable ?? false]).toEqual([kind, isTriedAgain]);
});

test("an Error's name counts", () => {
  expect(classifyFailure(new RangeError('too far'))).toBe('script');
});

test.each([
  ['HTTP 502', 502],
  ['Request failed: GET /api/me answered 401', 401],
  ['Request failed: GET /api net::ERR_CONNECTION_REFUSED', 0],
  ['Request failed: GET /orders/503/items answered 404', 404],
  ['Text not found: "503"', undefined],
])('%s tells of the status %p', (message, status) => {
  expect(requestStatusIn(message)).toBe(status);
});
