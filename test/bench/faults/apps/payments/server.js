// Runs in a copy of the app. Serves the frontend, and the backend under /api, on one port.
import express from 'express';
import backend from './backend/app';
import { seedDatabase } from './backend/database';
import testDataRoutes from './backend/testdata-routes';

process.chdir(import.meta.dir);
seedDatabase();

express()
  .use('/api', backend, (_request, response) => response.sendStatus(404))
  .use('/testData', testDataRoutes)
  .use(express.static('build'))
  .use('/assets', express.static(`${process.env.PUBLIC_DIR}/assets`, { maxAge: '1d', fallthrough: false }))
  .use(express.static(process.env.PUBLIC_DIR))
  .get('*', (_request, response) => response.sendFile('index.html', { root: '.' }))
  .listen(Number(process.env.PORT), '127.0.0.1');
